/* The time zones of a scene's sections. Each is loaded once. */
#pragma once

#include "base/zone.h"
#include "scene/parser.h"

/*
 * The zone of the section's `zone` key, else the request's, else the system's. It lasts as long as
 * the scene. On failure adds an error and returns NULL.
 */
const struct zone *zones_open(struct scene_parser *parser, const struct section *section);

/* Warns of a `zone` such as UTC+2, which POSIX puts two hours behind UTC. */
void zones_warn(struct scene_parser *parser, const struct section *section);
