// Preloaded under the sanitizers. A leak can be matched against mesa.supp only while its library is still loaded.
int dlclose(void* library) {
    (void)library;
    return 0;
}
