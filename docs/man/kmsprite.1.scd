kmsprite(1)

# NAME

kmsprite - a tear-free animated screen for a Linux display, with no desktop

# SYNOPSIS

*kmsprite* [*run*] [_OPTION_...] [_SCENE_]++
*kmsprite render* [_OPTION_...] [_SCENE_] *-o* _FILE_++
*kmsprite check* [_OPTION_...] _SCENE_...++
*kmsprite probe* [_OPTION_...]++
*kmsprite bench* [_OPTION_...] [_SCENE_]++
*kmsprite ctl* [*--socket* _PATH_] _ACTION_

# DESCRIPTION

*kmsprite* plays a scene of sprites, tile maps, text and buttons through
DRM/KMS, paced by the display's page flips. It needs a display that no desktop
holds, and the groups *video* and *input*.

A _SCENE_ is a file as described in *kmsprite-scene*(5), a folder with a
scene.ini, or a picture, which then bounces in the demo. With no _SCENE_ the demo
plays.

# COMMANDS

*run*
	Plays on the display. This is the default.

*render*
	Plays into picture files, as fast as it can and with no display.

*check*
	Loads each scene, and lists every mistake or the memory needed.

*probe*
	Lists cards, connectors, modes and input devices, with what *run* would
	choose and what stands in its way.

*bench*
	Times the scene's frames in memory, and finds how many sprites hold 60 Hz.

*ctl*
	Gives an action to a running player, and prints the answer. The actions are
	in *kmsprite-scene*(5); *status*, *reload* and *screenshot* _FILE_ are the
	usual ones.

# OPTIONS

The commands that take an option stand in brackets after it.

*--sprites* _N_ (run, render, bench)
	How many sprites the first group starts with.

*--seed* _N_ (run, render, bench)
	The same seed gives the same show.

*--hud* lag|time|off (run, render, bench)
	The line of figures.

*--threads* _N_ (run, render, bench)
	The most threads that draw. The default is one for each core, up to four.

*--rotate* 0|90|180|270 (run, render, bench)
	Turns the picture clockwise. The default is what the panel says of itself.

*--report* _FILE_ (run, render)
	Writes a JSON report on exit; *-* is standard output.

*--max-memory* _SIZE_ (run, render, check, bench)
	Memory for pictures, such as 200M. The default is half of the machine's.

*--device* _PATH_ (run, probe)
	The card, such as /dev/dri/card1.

*--connector* _NAME_ (run, probe)
	The output, such as HDMI-A-1.

*--mode* _WxH_[@_HZ_] (run, probe)
	The display mode, such as 1280x720@60.

*--format* xrgb8888|rgb565 (run)
	The display's pixel format. RGB565 halves the memory traffic.

*--touch* _LIST_ (run)
	Any of swap-xy, invert-x and invert-y, with commas, for a touch sensor that
	is mounted differently from its panel.

*--cec* (run, probe)
	Takes keys from the television's remote control, over HDMI-CEC. *probe* uses
	it with *--input*.

*--kiosk* (run)
	For running unattended. A missing display is waited for, and no default key
	quits, pauses or switches console.

*--options* _FILE_ (run, render, check)
	Takes *rotate*, *mode*, *connector*, *format*, *touch*, *hud* and *cec* from lines
	such as "rotate = 90", which go over the command line.

*--error-screen* (run)
	If the scene is broken at the start, shows the mistake on screen until a
	reload works, and does not exit.

*--socket* _PATH_ (run, ctl)
	The control socket. Without it *run* does not listen, and *ctl* calls
	/run/kmsprite/control.

*--duration* _TIME_ (run)
	Stops that long after the first frame.

*-o*, *--output* _FILE_ (render)
	x.png gets the last frame, and x%04d.png each frame from 0; .ppm works too.
	A lone dash is a PPM stream on standard output.

*--frames* _N_ (render)
	How many frames to draw. The default is 1.

*--start* _TIME_ (render)
	The time of the first frame. The default is 0s.

*--refresh* _HZ_ (render)
	Frames a second. The default is 60.

*--size* _WxH_ (render, check, bench)
	The screen's size. The default is the scene's, or else 1920x1080.

*--do* '_TIME ACTION_' (render)
	Applies an action at that time. It may be repeated.

*--json* (probe, bench)
	Prints JSON.

*--input* (probe)
	Prints the name of each key and touch as it comes, until Ctrl+C.

*-h*, *--help*
	Prints the options; after a command, that command's.

*-V*, *--version*
	Prints the version.

# KEYS

Keys go by their place on a US keyboard, and count the first sprite group.

\+ and -
	Add or remove a sprite.

\* and /, Page Up and Page Down
	Double or halve the count.

Digits, then Enter
	Set the count.

Enter, Space
	Pause or resume.

H, or the keypad's point
	The next HUD: lag, time, off.

Esc, Q, Ctrl+C
	Quit.

# THE SERVICE

Debian's package brings kmsprite.service, which plays on tty1 as the user
*kmsprite*. It does nothing until it is enabled:

```
systemctl enable --now kmsprite
systemctl reload kmsprite       # after a change to the scene
systemctl restart kmsprite      # after a change to the options
```

Root and the members of the group *kmsprite* may use *kmsprite ctl* on it.

# SIGNALS

SIGHUP reloads the scene. If the new one is broken, the old one plays on. SIGINT
and SIGTERM end the program, which restores the console. They also cancel the
first load, and after one second a write that is blocked.

# ENVIRONMENT

*KMSPRITE_CPU*
	One of c, sse2, avx2 and neon. It caps the instruction set; the pixels stay
	the same.

*NOTIFY_SOCKET*, *WATCHDOG_USEC*
	As systemd sets them for Type=notify and WatchdogSec=.

# FILES

/usr/share/kmsprite/scenes/
	Example scenes, to play and to copy. After *make install* they are under
	/usr/local.

/etc/kmsprite/scene.ini
	The scene that the service plays.

/etc/default/kmsprite
	More options for the service.

/run/kmsprite/control
	The service's control socket.

# EXIT STATUS

*0*
	Done, also after SIGINT or SIGTERM.

*1*
	The system failed: no display, no permission, a full disk.

*2*
	A wrong command line, scene or picture.

# EXAMPLES

Bounce twenty logos on a screen that stands upright:

```
kmsprite logo.png --sprites 20 --rotate 90
```

See what a scene shows after five seconds, with no display:

```
kmsprite render lobby.ini --start 5s -o lobby.png
```

Change a text of the scene that the service plays:

```
kmsprite ctl text offer Two for one
```

# SEE ALSO

*kmsprite-scene*(5), *kmsprite-preview*(1), *drm-kms*(7), *systemctl*(1)
