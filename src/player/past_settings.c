#include "player/past_settings.h"

#include "player/blanking.h"

void past_settings_apply(struct past_settings *past, struct output *output, struct input *input,
                         struct brightness *brightness)
{
    if (past->has_blank && past->blank != output_is_blank(output))
        blanking_set(output, input, past->blank);
    if (past->has_brightness)
        brightness_set(brightness, past->brightness);
    *past = (struct past_settings){0};
}
