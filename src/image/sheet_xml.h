/* Reads the XML of a Starling (Sparrow) texture atlas. */
#pragma once

#include "image/sheet.h"

/* Parses the contents of the file at `path`. */
bool sheet_read_xml(struct sheet *sheet, struct bytes file, const char *path);
