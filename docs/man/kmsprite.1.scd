kmsprite(1)

# NAME

kmsprite - a tear-free animated screen for a Linux display, with no desktop

# SYNOPSIS

*kmsprite* [*run*] [_OPTION_...] [_SCENE_]++
*kmsprite render* [_OPTION_...] [_SCENE_] *-o* _FILE_++
*kmsprite check* [_OPTION_...] _SCENE_...++
*kmsprite probe* [_OPTION_...]++
*kmsprite bench* [_OPTION_...] [_SCENE_]++
*kmsprite ctl* [*--socket* _PATH_] [*--at* _TIME_] _ACTION_ | *-*++
*kmsprite new* _KIND_ _FOLDER_

# DESCRIPTION

*kmsprite* plays a scene of pictures, video, sound, text, tables and buttons
through DRM/KMS, paced by the display's page flips. It needs a display that no
desktop holds, and the groups *video* and *input*, and *audio* for sound.

A _SCENE_ is a file as described in *kmsprite-scene*(5), a folder with a
scene.ini, or a picture, which then bounces in the demo. With no _SCENE_ the demo
plays.

# COMMANDS

*run*
	Plays on the display. This is the default.

*render*
	Plays into picture files, as fast as it can and with no display.

*check*
	Loads each scene, and lists every mistake, or the memory needed and the
	installed fonts in use.

*probe*
	Lists cards, connectors, modes, planes, input and sound devices, with what *run*
	would choose and what stands in its way.

*bench*
	Times the scene's frames in software, with no planes. Says whether it holds
	60 Hz, and with how many sprites its first group would.

*ctl*
	Gives an action to a running player, and prints the answer. The actions are
	in *kmsprite-scene*(5); *status*, *reload*, *set* _VAR_ _VALUE_, *get* _NAME_,
	*watch* and *screenshot* _FILE_ are the usual ones.

	With *-* it runs an action for each line of standard input, and prints a line of
	JSON for each. It goes on after a bad line, and while the player is away. It
	exits with 1 if any line had status 1, else with 2 if any had status 2.

	The player refuses *screenshot*, *watch*, and any path outside the folder of
	the scene that it was started with. Paths start from that folder. After the
	first such line, a path that the scene makes from values must stay inside
	it too.

*new*
	Copies a shipped scene into a new or empty folder, as a starting point. The
	kinds are *menu*, *queue*, *departures*, *photos*, *quiz* and *video*.

# OPTIONS

The commands that take an option stand in brackets after it; preview is
*kmsprite-preview*(1).

; scripts/update-docs writes the options from here
*--sprites* _N_ (run, render, bench, preview)
	How many sprites the first group starts with. Those beyond the scene's
	*count* are as if added by a key.

*--seed* _N_ (run, render, bench, preview)
	The random seed; the same seed gives the same frames.

*--zone* _NAME_ (run, render, check, bench, preview)
	The time zone, such as *Europe/Berlin*. The default is the system's. It
	serves *--now*, and the clocks and schedules that have no *zone*.

*--now* _DATE_ (run, render, bench, preview)
	The date and time at which the player starts. The default is the
	present. An example is *'2026-03-29 00:59:50'*. It may end with *Z* or
	an offset such as *+02:00*. *--start* adds to it.

*--sync* _PERIOD_ (run, render, check, preview)
	Play in step with other players, starting afresh each PERIOD. Time is
	the Unix time modulo the period. *check* tells what does not suit it.

*--hud* lag|time|off (run, render, bench, preview)
	The line of statistics on screen.

*--brightness* _N_% (run, render, preview)
	The brightness at the start. It sets a panel's backlight, or else dims
	the picture.

*--threads* _N_ (run, render, bench, preview)
	The most threads that draw, from 1 to 16. 17 to 1024 count as 16. The
	default is one for each core, up to four.

*--rotate* 0|90|180|270 (run, render, bench, preview)
	Turn the picture clockwise. The default is the orientation that the
	panel reports.

*--viewport* _X_,_Y_,_WxH_ (run, render, check, bench, preview)
	Show only this part of the scene, as one screen of a wall. The scene
	needs a *size* that holds the part.

*--report* _FILE_ (run, render, preview)
	Write a JSON report on exit; *-* is standard output.

*--set* _VAR_=_VALUE_ (run, render, check, bench, preview)
	The value that a variable starts with; may be repeated. It comes before
	a kept value.

*--state* _FILE_ (run, render, preview)
	Keep the variables with *keep = on* in this file. One player at a time
	may use a state file.

*--audio* _DEVICE_ (run, render, preview)
	The sound device, or *off*; for *render*, a WAV file to write. See
	sound.

*--max-memory* _SIZE_ (run, render, check, bench, preview)
	Memory for pictures and sounds, such as *200M*. The default is half of
	the machine's. Under a lower *ulimit -v* it is half of that limit.

*--device* _PATH_ (run, probe)
	The card, such as */dev/dri/card1*. It, *--connector* and *--mode*
	override the choice of display.

*--connector* _NAME_ (run, probe)
	The connector, such as *HDMI-A-1*; a list with commas; or *all*. One
	player can drive several screens.

*--layout* mirror|row|column (run)
	How several screens share the scene. The default is mirror. Each shows
	all of it, or it lies across them in the order of *--connector*.

*--mode* _WxH_[@_HZ_] (run, probe)
	The display mode, such as *1280x720@60*.

*--format* xrgb8888|rgb565 (run)
	The display's pixel format. RGB565 halves the memory traffic.

*--planes* off|auto|all (run)
	Let the display's hardware compose what moves. The default is auto. With
	*all* the planes may also scale.

*--touch* swap-xy,invert-x,invert-y (run)
	Any of these, to match the touch sensor to its panel. They are for a
	sensor that is mounted differently from the panel.

*--cec* (run, probe)
	Switch the television with *blank*, and take its remote's keys. Both go
	over HDMI-CEC. *probe* uses this with *--input*, for the keys alone.

*--options* _FILE_ (run, render, check)
	Take the screen's options from lines such as *rotate = 90*. The file may
	set *rotate*, *viewport*, *mode*, *connector*, *layout*, *format*,
	*planes*, *touch*, *hud*, *brightness*, *cec*, *zone*, *audio*, *sync*
	and *set*, and overrides the command line. *--error-screen* shows its
	mistakes too.

*--kiosk* (run)
	Unattended: wait for a display; no key quits or pauses. A kiosk does not
	switch consoles either. The scene's own keys still work.

*--error-screen* (run)
	If the scene is broken at the start, show why on screen. The program
	does not exit, and the message stays until a *reload* works.

*--socket* _PATH_ (run, ctl, preview)
	The control socket. Without it *run* does not listen, and *ctl* connects
	to */run/kmsprite/control*.

*--at* _TIME_ (ctl)
	Act at that date and time, or after a wait such as *+2s*. It comes
	before the action. See changing as one.

*--duration* _TIME_ (run)
	Stop this long after the first frame. The time is by the wall clock.

*-o*, *--output* _FILE_ (render)
	*x.png*: the last frame; *x%04d.png*: each; *-*: a PPM stream. Frames
	count from 0, and *.ppm* works too. In a name with *%d*, *%%* stands for
	*%*.

*--frames* _N_ (render)
	How many frames to draw. The default is 1. Frame k shows the time *start
	+ k / refresh*. A scene's *fps* skips no frame here.

*--start* _TIME_ (render)
	The time of the first frame. The default is *0s*.

*--refresh* _HZ_ (render)
	Frames a second. The default is 60.

*--size* _WxH_ (render, check, bench, preview)
	The screen's size. The default is the scene's, or 1920x1080.

*--do* '_TIME_ _ACTION_' (render)
	Act at that time, as in *'2s add 10'*; may be repeated. The action comes
	after the scene's own events of that moment. One that is due after the
	last frame does not run, and gets a warning.

*--events* _FILE_ (render)
	Write each event as a line of JSON; *-* is standard output. They are the
	lines of *ctl watch*, from time 0.

*--json* (probe, bench)
	Print JSON.

*--input* (probe)
	Print the name of each key and touch, until Ctrl+C.

*-h*, *--help*
	Print the options; after a command, that command's.

*-V*, *--version*
	Print the version.
; to here

# KEYS

Keys go by their place on a US keyboard, and count the first sprite group.

\+ and -, Up and Down, or a knob
	Add or remove a sprite.

\* and /, Page Up and Page Down, Right and Left
	Double or halve the count.

Digits, then Enter or a remote's OK
	Set the count.

Enter, OK, Space
	Pause or resume.

H, or the keypad's point
	The next HUD: lag, time, off.

Esc, Q, Ctrl+C
	Quit.

# VARIABLES AND EVENTS

A variable starts from the first of: the same name in the scene before, *--set*,
the file of *--state* if it has *keep = on*, and its own *value*.

The state file is JSON with a *version*. It is replaced whole, at most once in
5 s and when the player stops. A damaged file is renamed to _FILE_.damaged. One
with a later version, or in use by another player, is refused.

*ctl watch* and *render --events* write one line of JSON for each event:

```
{"event": "emit", "text": "score 7 of 10", "scene_ms": 41250}
{"event": "variable", "name": "ticket", "value": "8", "scene_ms": 41250}
{"event": "scene", "scene": "quiz.ini", "scene_ms": 0}
```

A value is always a text. *ctl watch* exits with 0 when the player ends, and
with 1 if the player was killed, or dropped it for being over 1 MiB behind.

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

*KMSPRITE_MEDIA*
	The decoder to run in place of *kmsprite-media*(1).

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

/var/lib/kmsprite/state.json
	The service's kept variables. Edit or delete it only while the service
	is stopped.

# EXIT STATUS

*0*
	Done, also after SIGINT or SIGTERM.

*1*
	The system failed: no display, no permission, a full disk.

*2*
	A wrong command line, scene or picture.

# EXAMPLES

Copy a menu board to edit, and play it:

```
kmsprite new menu my-menu
kmsprite my-menu
```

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

*kmsprite-scene*(5), *kmsprite-preview*(1), *kmsprite-media*(1),
*kmsprite-mqtt*(1), *drm-kms*(7), *systemctl*(1)
