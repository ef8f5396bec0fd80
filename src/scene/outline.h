/* From a document to a scene: which sections there are, and in what order they are read. */
#pragma once

#include "scene/loader.h"

/* Fills the loader's scene, or adds to its mistakes. */
void read_sections(struct loader *loader, const struct document *document);
