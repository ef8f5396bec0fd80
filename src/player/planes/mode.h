/* How much of the composing is left to the display's hardware planes. */
#pragma once

enum plane_mode {
    PLANES_AUTO, /* only what looks as it does in software, on at most AUTO_PLANES planes */
    PLANES_OFF,
    PLANES_ALL, /* on every plane, and the hardware may scale */
};

#define AUTO_PLANES 3 /* with the primary plane */
