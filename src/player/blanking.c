#include "player/blanking.h"

void blanking_set(struct output *output, struct input *input, bool blank)
{
    output_set_blank(output, blank);
    input_set_television_power(input, !blank);
}
