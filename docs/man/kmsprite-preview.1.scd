kmsprite-preview(1)

# NAME

kmsprite-preview - play a kmsprite scene in a desktop window

# SYNOPSIS

*kmsprite-preview* [_OPTION_...] [_SCENE_]

# DESCRIPTION

It shows the pixels that *kmsprite*(1) would, and takes the same keys. The mouse
is a finger.

Whenever the scene or its art is saved, it starts afresh. If it is broken then,
the last good one plays on under the mistake.

# OPTIONS

With no *--size* and no size in the scene, the screen is 1280x720. These options
are as in *kmsprite*(1):

; scripts/update-docs writes the options from here
*--sprites*,
*--seed*,
*--zone*,
*--now*,
*--sync*,
*--hud*,
*--brightness*,
*--threads*,
*--rotate*,
*--viewport*,
*--report*,
*--set*,
*--state*,
*--audio*,
*--max-memory*,
*--socket*,
*--size*,
*-h*, *--help*,
*-V*, *--version*
; to here

# SEE ALSO

*kmsprite*(1), *kmsprite-scene*(5)
