/* One display of a card. It submits queued frames to the driver, one page flip at a time. */
#pragma once

#include "display/shared_card.h"

/* Creates the card's user with this index. It holds a reference to the card. */
struct display *kms_display_create_on(struct shared_card *card, int index,
                                      const struct kms_request *request, const struct log *log,
                                      struct error *error);
