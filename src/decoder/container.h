/* Opens the player's file with libavformat, which gets no way to open anything else. */
#pragma once

#include <libavformat/avformat.h>

AVFormatContext *container_open(void);
void container_close(AVFormatContext *container);
