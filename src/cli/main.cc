#include <stowage/main.h>

int main(int argc, char** argv) { return stowage::main(argc, argv); }
