/*
 * Between a host program and the daemon that saves its frames, on a socket of packets. The host
 * sends a struct host_frame_request, and is answered with one byte once that has been carried out.
 */
#ifndef HOST_CONTROL_FRAMEBUFFER_PROTOCOL_H
#define HOST_CONTROL_FRAMEBUFFER_PROTOCOL_H

#include <stdint.h>

/* Where the user wants the frames: FILE.png for the latest, or a folder for all. */
#define HOST_FRAMES_VARIABLE "EPIMESH_FRAMEBUFFER"
#define HOST_SCREEN_SIZE_VARIABLE "EPIMESH_FRAMEBUFFER_SIZE"

/* `epimesh daemon --private --frames=WHERE MEMORY` saves the frames of the file MEMORY. */
#define HOST_FRAMES_OPTION "--frames="

/* The visible part of the memory. A pixel is little-endian: RGB565, or blue, green and red bytes.
 */
struct host_screen {
    uint32_t width, height, pixel_bytes;
    uint32_t offset, line_bytes;
};

enum host_frame_event {
    HOST_FRAME_MODE,     /* the screen has changed its shape */
    HOST_FRAME_COMPLETE, /* the program says that a frame is ready */
    HOST_FRAME_LAST,
};

struct host_frame_request {
    uint32_t event; /* enum host_frame_event */
    struct host_screen screen;
};

#endif
