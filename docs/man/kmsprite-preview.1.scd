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

*--size* _WxH_
	The screen's size. The default is the scene's, or else 1280x720.

*--sprites*, *--seed*, *--hud*, *--threads*, *--rotate*, *--report*, *--max-memory*
	As for *kmsprite*(1).

# SEE ALSO

*kmsprite*(1), *kmsprite-scene*(5)
