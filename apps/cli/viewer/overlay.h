/* Draws lines of text over the frame, from the top left corner downwards. */
#ifndef SWARD_CLI_VIEWER_OVERLAY_H
#define SWARD_CLI_VIEWER_OVERLAY_H

#include "cli/viewer/window.h"

typedef struct Overlay Overlay;

typedef enum TextStyle { TEXT_STYLE_NORMAL, TEXT_STYLE_ERROR } TextStyle;

/* Returns null if allocation fails. `window` must outlive the overlay. */
[[nodiscard]] Overlay *overlay_create(ViewerWindow *window);

/* Releases the overlay, which may be null. */
void overlay_destroy(Overlay *overlay);

/* Appends a paragraph, wrapped to the window's width. A tab starts a second column. Bytes outside printable ASCII are
 * drawn as "?". */
void overlay_append_text(Overlay *overlay, TextStyle style, const char *text);

/* Draws the appended text over `output`, and clears it. */
[[nodiscard]] bool overlay_draw(Overlay *overlay, const GpuTexture *output, SwardMessage *out_error);

#endif
