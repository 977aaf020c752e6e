// A library with nothing in it, which can be loaded and unloaded at any time.
