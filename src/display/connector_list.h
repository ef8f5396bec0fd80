/* The value of --connector when it asks for several: "HDMI-A-1,HDMI-A-2", or "all". */
#pragma once

#include "display/kms.h"

struct connector_list {
    char names[MAX_DISPLAYS][32]; /* empty from `count` on */
    int count;
    bool is_all; /* the names are then not known until the cards have been probed */
};

/* Accepts NULL. */
bool is_connector_list(const char *text);

bool connector_list_parse(struct connector_list *list, const char *text, struct error *error);
