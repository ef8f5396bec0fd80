/*
 * The Gregorian calendar in 64 bits, whatever the size of time_t.
 *
 * A Unix time is seconds since 1970-01-01 00:00 UTC. A local time is the same count for what a
 * clock in some zone shows: the Unix time plus the zone's offset. A day is a count of days since
 * 1970-01-01.
 */
#pragma once

#include <stdint.h>

#define SECONDS_PER_MINUTE INT64_C(60)
#define SECONDS_PER_HOUR INT64_C(3600)
#define SECONDS_PER_DAY INT64_C(86400)

/* The years that a user may give. LONGEST_TIME after the last still fits in flicks. */
#define FIRST_YEAR 1970
#define LAST_YEAR 2199

struct date {
    int year, month, day; /* the month and the day count from 1 */
};

/* A month of 13 is January of the next year. */
int64_t day_of_date(struct date date);
struct date date_of_day(int64_t day);

int days_in_month(int year, int month);

/* 0 for Sunday, to 6 for Saturday. */
int weekday_of_day(int64_t day);
