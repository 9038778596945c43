#include "client/cli/commands.h"

int main(int argc, char** argv) { return vix::RunCommandLine({argv + 1, argv + argc}); }
