/* A finding that stops the whole run ends the host too. Its board sends the status by a signal. */
#ifndef HOST_SDK_HAL_STOP_H
#define HOST_SDK_HAL_STOP_H

/* From now on that signal flushes the host's streams and exits, unless the host uses it itself. */
void hal_stop_when_told(void);

#endif
