/* What a content maker may use while it answers one request. */
#pragma once

#include "engine/content.h"
#include "image/budget.h"

struct scene;

struct content_job {
    /*
     * The job's own budget, with the scene's limit and the job's cancel. What is still reserved in
     * it when the maker returns counts against the scene until the content is destroyed.
     */
    struct budget budget;
    struct scene *scene; /* for its log; only QUEUE_TEXT may use its fonts and its budget */
};
