/* The size of code, and of a program's output, within any widget of the style class "zoomable". */
#pragma once

/* One step larger or smaller, for 1 or −1. With 0, back to the usual size. */
void code_zoom(int direction);
