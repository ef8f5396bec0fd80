#include "player/effects.h"

/* One row for each type that the files in effects/ define. */
#define EFFECT_TYPES(ROW)                                                                          \
    ROW(hud_effect)                                                                                \
    ROW(scene_effect)                                                                              \
    ROW(reload_effect)                                                                             \
    ROW(blank_effect)                                                                              \
    ROW(brightness_effect)                                                                         \
    ROW(volume_effect)                                                                             \
    ROW(key_effect)                                                                                \
    ROW(status_effect)                                                                             \
    ROW(get_effect)                                                                                \
    ROW(watch_effect)                                                                              \
    ROW(screenshot_effect)                                                                         \
    ROW(quit_effect)

#define DECLARATION(type) extern const struct effect_type type;
#define ADDRESS(type) &(type).action,
EFFECT_TYPES(DECLARATION)
const struct action_type *const effect_types[] = {EFFECT_TYPES(ADDRESS) NULL};

bool effect_run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    const struct effect_type *type = (const struct effect_type *)action->type;
    return type->run(context, action, result, error);
}
