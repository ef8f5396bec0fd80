kmsprite-scene(5)

# NAME

kmsprite-scene - the scene files that kmsprite plays

# DESCRIPTION

A scene is one UTF-8 INI file with its art beside it. Sections may come in any
order, and layers are drawn in file order. Letter case counts only in file names
and in text. Paths count from the scene file.

A line that starts with ; or # is a comment. After a value only a space and a
semicolon start one, and quotes protect it.

*kmsprite check* lists every mistake in a scene, and warns of each key that has no
effect where it stands. Below, a key's default stands in brackets.

# VALUES

Name
	One word that starts with a letter.

Time
	Always with a unit: 250ms, 0.5s, 1/30s, 5min, 2h, 1d.

Speed
	Pixels a second, as in 60; or for each refresh, as in 1.5 px/frame, which
	gives perfectly even steps.

Size
	600x400.

Colour
	\#36c, #3366cc, #3366cc80, or any CSS name.

Switch
	on, yes, true; off, no, false.

{NAME}
	In a text or an action, the value of a variable, input, data file, schedule,
	slideshow or table. {NAME:03} pads it, {NAME:.2} gives decimals, and {{NAME}
	is literal. It stays one value, and in a path may not hold /, \\ or two dots.

Condition
	NAME, or NAME OP VALUE with ==, !=, <, <=, > or >=; joined by not, and and
	or. VALUE is a word, a text in quotes, or a {NAME}. Two numbers compare as
	numbers. Missing, empty, 0, false, no and off are false.

# SECTIONS

## [scene]

*size* (the screen's)
	The scene's own size, so that it serves any screen.

*fit* (contain)
	How it is scaled to the screen: contain, cover, stretch, integer (whole factors) or
	center (unscaled).

*filter* (smooth)
	Or nearest, for pixel art. It serves the fit, and every picture that names
	none.

*background* (black)
	A colour.

*font* (built in)
	The font of every text and button that names none.

*fps* (every refresh)
	A cap on the frame rate. Speeds do not change.

*max-lag* (100ms)
	The most that a stall moves the scene on, or off.

*time-scale* (1)
	Slows or speeds everything but idle timers: 1/2, 2.

*transition* (off)
	How the scene replaces the one before it: KIND TIME [EASE], such as fade
	500ms. KIND is fade, slide-left, slide-right, slide-up, slide-down,
	wipe-left, wipe-right, wipe-up or wipe-down. Both scenes play meanwhile,
	and input goes to the new one. The first scene and a reload have none.

*hud* (off)
	Or lag, or time.

*seed* (random in run, else 1)
	The same seed gives the same frames.

*default-keys* (on)
	Whether the keys in *kmsprite*(1) work.

*include*
	Another scene file, whose sections come first. It may be repeated, and a
	file is read once. In [scene] and [keys], the including file wins. A path
	counts from the file in which it is written.

*version* (1)
	Of this format.

## [image NAME]

*file*
	A PNG, JPEG, GIF, WebP or BMP; a sheet's .json or .xml; a DelphiX .dxg; or numbered
	files such as walk%d.png. The name may hold a {NAME}, and then the picture follows it.

*watch* (off)
	Read the file again when it changes. A missing or broken one leaves the last good picture.

*picture* (0)
	Which picture of a .dxg: its name, or its number from 0.

*key*
	The colour that is transparent, or corner for that of the top left pixel.

*frame-size*, *columns*, *frame-count*
	Cut a sheet into a grid, row by row. Without frame-size it is divided evenly.

*margin*, *spacing*
	The border of the sheet, and the gap between its frames.

*size*, *filter*
	Scale each frame once, at load: WxH, or fill for the size of the scene, or of
	the container in which it is drawn.

*fit* (stretch)
	How it is scaled to that size, as for a scene. contain and cover keep its shape.
	crop covers the size and cuts off the rest evenly.

## Every layer

Sprite, emitter, map, text, button and container sections are layers, and take
these keys. In a container, its box takes the place of the scene.

*anchor* (top-left)
	This point of the layer sits on the same point of the scene: top-left, top,
	top-right, left, center, right, bottom-left, bottom or bottom-right.

*position* (0, 0)
	Moves it from there, right and down. Sprites may have random, for anywhere
	in their area.

*visible* (on)
	Time stops for a layer while it is fully hidden.

*when*
	A condition, in place of visible. The layer shows and hides, with its fades,
	each time that its truth changes.

*opacity* (100%), *tint* (white)
	Tint multiplies its colours.

*fade-in*, *fade-out*
	Times. A linear fade at the start, and on show and hide.

*scale* (1)
	N, N% or SX, SY, from 0 to 1000.

*angle* (0), *spin* (0)
	Degrees clockwise, and degrees a second. Each sprite or particle turns by
	its own age, and A..B gives each its own value.

*pivot* (center)
	The point that stays in place when the layer is scaled or turned: an
	anchor's name, or X, Y from the picture's top left.

*flip* (off)
	x, y or both mirrors the picture in its place, before it is scaled and
	turned. auto is x while it moves left.

*blend* (normal)
	add brightens what is behind, and multiply darkens it.

*subpixel* (off)
	on draws between pixels, for slow movement.

*filter* (the scene's)
	smooth or nearest, for these transforms.

*parent*
	The container that holds the layer.

*on-tap*
	An action for when a finger or a click comes down on the layer.

## [container NAME]

A layer that holds those whose parent it is. They move, hide and transform with
it, and fade as one picture. They take its blend, filter and subpixel unless
they set their own. Containers nest 32 deep.

*size* (its parent's)
	WxH, to which its children's anchor, area, random and fill refer.

*clip* (off)
	on cuts its children to its box.

*modal* (off)
	While it shows, no tap reaches the layers under it.

## [sprite NAME]

A group of sprites. The newest is on top.

*image*
	One name, or several that sprites take in turn.

*count* (1)
	How many there are at the start.

*min* (1), *max* (10,000, or count if more)
	Bounds on what actions do.

*velocity*
	VX, VY of those at the start, and of all if there is no speed.

*speed*
	A..B on each axis with a random sign: for added sprites, and for all if
	there is no velocity.

*area* (the scene)
	X, Y, WxH.

*edge* (bounce)
	bounce stays inside the area, wrap comes in from the other side, remove ends
	once it has left, and none flies on.

*frames* (all)
	N, A..B counted from 0, or the name of a sheet's tag or animation. Any other
	name takes the frames that are called so and a number, such as run7 or
	run_07.png, in numeric order.

*frame-time* (the file's own, else 100ms)
	How long each frame shows.

*direction* (the tag's, else forward)
	Or reverse, or pingpong.

*loop* (on)
	off stays on the last frame, and once then ends the sprite. file plays as
	often as the GIF, APNG, WebP or Aseprite tag says, and then stays.

*collide*
	The groups that its sprites bounce off, by their opaque pixels. It may name
	itself. A sprite at rest is a wall.

*on-hit*
	An action for each bounce.

*on-end*
	An action for when a sprite ends by once or remove.

*map*, *path*, *step* (500ms)
	Follow a path over a map. The path lists the corners of a closed loop as column,row
	from 0, and step is the time for one cell.

## [emitter NAME]

Particles, which fly off in every direction. It takes a sprite's image, frames,
frame-time, direction and loop, and its fades are those of each particle.

*rate* (0)
	Particles a second, up to 1000000. With none it waits for burst.

*life* (1s)
	How long each lives.

*speed* (0)
	A..B, along its own heading.

*gravity* (0)
	In px/s², downward.

*max* (100,000)
	The most particles that its bursts have at once. All emitters together have
	at most 2,000,000.

## [map NAME]

*file*
	An orthogonal Tiled map (.tmx, .tmj, .json), or a .csv whose tiles count
	from 0, with -1 for none.

*tiles*
	For a CSV file, the image whose frames are its tiles.

*size* (its own)
	WxH, or fill for the size of the scene or of its container. The tiles are
	scaled with the layer's filter.

*velocity*
	VX, VY. The map repeats on an axis along which it moves. A Tiled layer
	moves at its parallax factor times this.

*background* (off), *text* (off)
	on draws a Tiled map's background colour, or its text objects.

## [slideshow NAME]

Shows the pictures of a folder in turn. It gives {NAME.file}, {NAME.index},
{NAME.count}, and {NAME.caption} from a .txt file of the picture's name. Videos
among the files play to their end.

*files*
	A folder, or a pattern such as photos/\*.jpg, in any letter case. It is
	looked at afresh for each round. Dot files, other kinds of file and broken
	ones take no turn. At most 100000 files.

*time* (10s)
	From when one slide starts to come in until the next does.

*transition* (fade 500ms)
	As for [scene], and no longer than time.

*order* (name)
	name, in which 2 is before 10, or random.

*size* (fill)
	WxH, or fill for the size of the scene or of its container.

*fit* (contain)
	contain, crop, cover, stretch, integer or center. Nothing shows outside the
	size.

*zoom* (100%)
	Up to 400%. Each slide slowly grows to this, inside its own rectangle.

*volume* (100%)
	Of the sound of its videos.

*on-end*
	An action for the end of each round. May be repeated.

## [video NAME]

Plays a video file, which needs the program kmsprite-media. *play* starts it
again, and *stop* holds its frame. While it is hidden it rests in silence.

*file*
	A local file, such as H.264 in MP4.

*size* (its own)
	WxH, or fill for the size of the scene or of its container.

*fit* (contain)
	contain, crop, cover, stretch, integer or center. Nothing shows outside the
	size.

*loop* (on)
	With off, it stays on its last frame.

*running* (on)
	With off, it waits on its first frame for *play*.

*volume* (100%)
	Of its sound.

*on-end*
	An action for the end of the last frame, in each pass. May be repeated.

## [table NAME]

Shows the rows of a data file, in pages. It gives {NAME.page} and {NAME.pages}.
It takes the keys of [text] that set how letters look, and *separator*.

*data*
	The name of a [data] section, or a path to a JSON array, such as
	trains.next.

*columns* (all, up to 32)
	Names in any letter case, or quoted texts such as "{row.price} EUR", between
	commas.

*widths* (auto)
	For each column: pixels, a share such as 25%, or auto.

*column-align* (as align)
	For each column: left, center or right.

*size* (up to the edge of the scene or container)
	WxH or fill. The text key width sets only the width.

*rows* (as many as fit)
	On one page, up to 500.

*row-height* (1.8 times the font size)
	With size and rows, the default is an equal share of the height.

*padding* (half the font size)
	Pixels at the left and right of each cell.

*header* (off), *header-style*
	on, or titles between commas; and the name of a [style] for them.

*background* (none), *stripe* (off)
	A colour behind each row; and on or a colour for every second row.

*page-time* (10s)
	How long each page stays, or off.

*where*
	A condition that picks the rows. row.COLUMN is a cell.

*row-style*
	_CONDITION_: _STYLE_. The style gives text keys and a background. May be
	repeated; the first that holds counts.

## [text NAME]

*text*
	The words. \\n starts a line. A {NAME} in them is kept up to date.

*separator* (a bullet between spaces)
	What stands between the items of a path with \*.

*font* (the scene's, else built in)
	TTF, OTF or TTC files, or installed families, between commas. Each letter
	takes the first that has it, then the built-in font, then any installed
	font. The built-in font has Latin, Greek and Cyrillic letters.

*font-size* (24), *color* (white)
	The size is the em in pixels.

*font-weight* (400), *font-style* (normal), *font-face* (0)
	100 to 900, or bold; italic; the face in a TTC file.

*lang*
	A language tag such as ja or zh-TW, for letter forms and line breaks.

*width*, *size*
	N, or WxH or fill: a box in which lines wrap, and which the anchor places.

*align* (by the anchor), *valign* (top)
	left, center or right; top, middle or bottom.

*line-height* (the font's)
	A percentage of the font size, or pixels.

*overflow* (clip)
	Or ellipsis; or shrink, for the largest font size that fits the box with no
	word broken.

*outline*, *shadow*
	WIDTH COLOUR; X, Y COLOUR.

*antialias* (on)
	off gives whole pixels.

*velocity*
	Makes it a ticker.

*edge* (wrap), *area* (the scene)
	As for sprites. A ticker shows only between the sides of its area.

## [button NAME]

It looks pressed while a finger or the mouse holds it, and acts when that is
lifted on it.

*text*, *font*, *font-size*, *color*
	Its label, on a rounded background unless it has an image. A label with a {NAME}
	needs a size or an image.

*separator*, *font-weight*, *font-style*, *font-face*, *lang*, *line-height*, *outline*, *shadow*, *antialias*
	As for a text.

*width*, *align* (center), *valign* (middle), *overflow* (clip)
	The label wraps only with a width. shrink and ellipsis fit it to the button.

*background* (slate, with a border)
	A colour, which may be translucent, with no border. While pressed, a dark
	colour lightens and a light one darkens.

*radius* (a fifth of the shorter side)
	Of the corners, in pixels. Half of the shorter side, or more, gives a pill.

*image*
	A picture in place of that background. A second frame shows while it is pressed.

*size* (to fit)
	Its box.

*do*
	An action.

## [box NAME]

A rectangle: a panel, a dimmer, or a bar that shows a variable.

*size* (fill)
	WxH, or fill for the size of its parent.

*color* (white)
	A colour, or a gradient such as navy -> teal.

*direction* (right)
	The way that a gradient runs and a bar fills: right, left, down or up.

*radius* (0)
	Of the corners, in pixels.

*border*
	A width in whole pixels and a colour, such as 2 white. It lies inside the size.

*fill*
	A variable, which makes the box a bar: empty at the variable's min (0), full
	at its max (100), and clear beyond the filled part. The border stays whole.

## [qr NAME]

A QR code, with whole-pixel modules and a quiet zone.

*text*
	Up to 2,953 bytes. It may hold values in braces, which the code then follows.

*size* (256x256)
	WxH or fill. The code is centred in it.

*color* (black), *background* (white)
	Its colours.

## [input NAME]

Gathers what a keypad or a barcode scanner types, by the US layout. {NAME} shows
it. The first input takes each key that types and is not in [keys], with Enter
and Backspace.

*accept* (any)
	Or digits, or alphanumeric for digits and A to Z. Other characters are
	ignored.

*length* (32)
	The most characters that it holds. Enter only clears a longer text.

*timeout* (10s)
	It is cleared this long after the last edit. off keeps it.

*on-enter*
	An action for Enter, unless the input is empty. It is then cleared.

## [sound NAME]

A sound for the actions *play* and *stop*. Up to 64 sound at once, and one may
overlap itself. A loop starts again instead, as does a file of over 30 s that
is not plain WAV.

*file*
	A WAV file; or MP3, AAC, Ogg, Opus or FLAC, which need kmsprite-media.

*volume* (100%)
	From 0% to 100%.

*loop* (off)
	Or repeats until it is stopped.

## [timer NAME]

*every*
	Fires at each multiple of this time.

*after*
	Or fires once.

*idle*
	Or fires each time that there has been no input for this long.

*on-wake*
	An action for the first input after idle has fired.

*do*
	An action.

*running* (on)
	Or waits for start.

## [clock NAME]

A text layer that shows the time. It has the keys of *[text]*, except *text*.

*format* (%H:%M)
	As for *strftime*(3).

*zone* (that of --zone, or the system's)
	A name such as Europe/Berlin, or a POSIX TZ string.

*locale* (English)
	An installed locale, such as de_DE, for the names of days and months.

*until*
	Counts down to a moment such as 2026-12-31 18:30, and stops at zero. %d is
	then the days, and %H, %M and %S are the rest.

## [schedule NAME]

Its value is 1 while *days*, *time* and *dates* all hold, and else 0.

*days* (all)
	Such as mon-fri, sun.

*time* (all day)
	Ranges such as 06:00-11:00, whose end is not included. One that passes
	midnight belongs to the day on which it starts.

*dates* (all)
	Dates, and ranges such as 2026-12-01..2026-12-24.

*zone*
	As for a clock.

*on-start*, *on-end*
	Actions. The one for the present state also fires when the scene starts, and
	when the system's clock jumps. Ends fire before starts. A *scene* action here
	does nothing if that file is playing.

## [tween NAME]

*layer*
	One or more names.

*position*, *scale*, *angle*, *opacity*, *tint*
	_A_ -> _B_, with any number of stops at equal times. A leading -> starts from
	the value at that moment. Of two tweens on one property, the later started wins.

*offset*
	In place of *position*: stops that count from each layer's own *position* key.

*time* (1s)
	Of one pass through the stops.

*delay* (0)
	Before the first pass. The first value holds meanwhile.

*stagger* (0)
	More delay for each further layer.

*ease* (linear)
	The curve from each stop to the next: in-, out- or in-out-, then quad, cubic,
	sine, back, elastic or bounce.

*loop* (off)
	on or pingpong. With off, the last value stays.

*running* (on)
	Or waits for start, and sets nothing until then.

*on-end*
	An action, when the last layer has finished. A tween that loops never ends.

## [var NAME]

A value that set, inc and dec change.

*value* (0)
	A number, or a text of up to 50000 characters. It stays as typed. Sums are
	exact to six decimals.

*min*, *max*
	Limits for a number.

*keep* (off)
	Whether the file of *--state* keeps it.

*on-change*
	An action, after the list of actions that made the value a different one.
	May be repeated.

## [data NAME]

The content of a CSV or JSON file, for paths such as {NAME.0.price}. The file
is read again when it is closed after writing, or replaced. While it is missing
or broken, the last good content stays.

*file*
	UTF-8 text of up to 16 MiB. CSV may have commas, semicolons or tabs.

*header* (the first row with two filled cells)
	The row of a CSV file that names the columns, from 1 to 100, as a spreadsheet
	numbers it.

*on-change*
	An action for when the content differs. It may be repeated.

## [style NAME]

Any keys, as defaults for the sections that say style = NAME. A section's own
key wins, and it skips the keys that it does not take. With style = A, B the
last wins. A style may have a style too.

## [keys]

Each line is _KEY_ = _ACTION_, with evdev's names: kp1, f5, space, BTN_SOUTH.
*kmsprite probe --input* prints them. These override the usual keys, and none
takes one away.

# ACTIONS

Repeat do, on-hit, on-end, on-tap or a key's line for several actions. A _GROUP_
that is left out is the first. The word none stands for no action.

; scripts/update-docs writes the actions from here
*add* [_GROUP_] [_N_]
	Adds N sprites, or one.

*remove* [_GROUP_] [_N_]
	Removes the newest N sprites, or one.

*count* [_GROUP_] _N_
	Sets the number of sprites.

*double* [_GROUP_]
	Doubles the number of sprites.

*halve* [_GROUP_]
	Halves the number of sprites.

*show* _NAME_
	Shows a layer, with its fade.

*hide* _NAME_
	Hides a layer, with its fade.

*toggle* _NAME_
	Shows a hidden layer, or hides a shown one.

*move* _LAYER_ _X_, _Y_ [_TIME_ [_EASE_]]
	Moves a layer to a position, at once or over a time.

*text* _NAME_ _WORDS_
	Changes a text.

*start* _NAME_
	Starts a timer or a tween afresh, counting from now.

*stop* _NAME_
	Stops a timer or a sound, or holds a tween or a video where it is.

*play* _NAME_
	Plays a sound or a video from its start.

*burst* _EMITTER_ _N_
	Emits N particles at once.

*set* _VAR_ _VALUE_
	Sets a variable to a number or a text.

*inc* _VAR_ [_N_]
	Adds N to a variable, or 1.

*dec* _VAR_ [_N_]
	Subtracts N from a variable, or 1.

*if* _CONDITION_: _ACTION_
	Runs the action if the condition holds.

*emit* _WORDS_
	Sends an event to the programs that watch the player.

*type* _INPUT_ _TEXT_
	Adds the text to an input.

*erase* _INPUT_
	Removes the last character of an input.

*enter* _INPUT_
	Runs an input's on-enter and clears it, unless it is empty.

*next* _NAME_
	Goes to a slideshow's next slide, or a table's next page.

*previous* _NAME_
	Goes to a slideshow's previous slide, or a table's previous page.

*tap* _X_, _Y_
	Taps a point of the scene, as a finger would; not in a scene file.

*pause*
	Stops the scene's time.

*resume*
	Lets the scene's time go on.

*hud* [lag|time|off]
	Chooses the HUD; with no mode, the next one.

*scene* _FILE_
	Starts another scene.

*reload*
	Starts the scene again from its file.

*blank* on|off
	Powers the display down or up.

*brightness* _N_%
	Sets the backlight or dims the picture, also for later scenes.

*volume* [_NAME_] _N_%
	Sets the volume of a sound, video or slideshow, or of all sound.

*key* [shift+]_KEY_
	Presses a key, named as in [keys]; not in a scene file.

*status*
	Prints the report. Only from *ctl* and *--do*.

*get* _NAME_
	Prints what {NAME} stands for. Only from *ctl* and *--do*.

*watch*
	Prints each event as a line of JSON. Only from *ctl*.

*screenshot* _FILE_
	Saves what is on screen. Only from *ctl* and *--do*.

*quit*
	Ends the program.
; to here

The particles of a burst come from where the hit, the tap or the end was. After
scene, the old scene plays until the new one has loaded.

# EXAMPLE

Three logos bounce, and every two seconds there is one more:

```
[scene]
background = navy

[image logo]
file = logo.png

[sprite logos]
image = logo
count = 3
max = 12
position = random
speed = 60..180

[timer more]
every = 2s
do = add
```

# SEE ALSO

*kmsprite*(1)
