/* The order in which a file manager lists names. */
#pragma once

/*
 * As strcmp(), but numbers compare by their value, so "2" is before "10". The case of A to Z and
 * leading zeros only break ties. A dot is before other characters, so "a.jpg" is before "a 2.jpg".
 */
int natural_compare(const char *first, const char *second);
