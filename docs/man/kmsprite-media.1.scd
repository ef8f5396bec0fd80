kmsprite-media(1)

# NAME

kmsprite-media - decode video and sound for kmsprite

# DESCRIPTION

*kmsprite*(1) starts this program for each video in a scene, and for each sound
that is not a WAV file. It is not meant to be run by hand.

It decodes one local file with FFmpeg's libraries, and hands frames or samples
to the player in shared memory. If it dies or hangs, the player plays on and
starts it again.

The player runs the program that *KMSPRITE_MEDIA* names, else the one in its own
folder, else the one on *PATH*.

# SEE ALSO

*kmsprite*(1), *kmsprite-scene*(5)
