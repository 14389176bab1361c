// Drops a file on an X window, as a file manager does: this is the sender's side of the XDND protocol.
// usage: drop WINDOW FILE_URI
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>

static Display* display;
static Window source, target;

static Atom atom(const char* name) {
    return XInternAtom(display, name, False);
}

static void tell_target(const char* message, long first, long second, long fourth) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = target,
                                .message_type = atom(message),
                                .format = 32,
                                .data.l = {(long)source, first, second, CurrentTime, fourth}}};
    XSendEvent(display, target, False, NoEventMask, &event);
}

static void hand_over(const XSelectionRequestEvent* request, const char* uri) {
    char list[4096];
    const int length = snprintf(list, sizeof list, "%s\r\n", uri);
    XChangeProperty(display, request->requestor, request->property, request->target, 8, PropModeReplace,
                    (unsigned char*)list, length < (int)sizeof list ? length : 0);
    XEvent event = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property,
                                   .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &event);
}

int main(int argc, char** argv) {
    display = XOpenDisplay(NULL);
    if (argc != 3 || display == NULL) return EXIT_FAILURE;
    target = strtoul(argv[1], NULL, 0);
    source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);

    const long version = 5, middle_x = DisplayWidth(display, 0) / 2, middle_y = DisplayHeight(display, 0) / 2;
    tell_target("XdndEnter", version << 24, (long)atom("text/uri-list"), None);
    tell_target("XdndPosition", 0, middle_x << 16 | middle_y, (long)atom("XdndActionCopy"));
    for (XEvent event;;) {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest) hand_over(&event.xselectionrequest, argv[2]);
        if (event.type != ClientMessage) continue;
        if (event.xclient.message_type == atom("XdndStatus")) tell_target("XdndDrop", 0, CurrentTime, None);
        if (event.xclient.message_type == atom("XdndFinished")) return EXIT_SUCCESS;
    }
}
