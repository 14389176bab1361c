# 64-bit Windows, with Debian's g++-mingw-w64-x86-64-posix, lld and llvm. Programs run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# GNU's linker and archiver take minutes over each unity build that is not optimised, as the tests never are.
set(CMAKE_AR llvm-ar)
set(CMAKE_RANLIB llvm-ranlib)
set(CMAKE_SHARED_LINKER_FLAGS_INIT "\"-B${CMAKE_CURRENT_LIST_DIR}/lld\" -fno-use-linker-plugin")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static ${CMAKE_SHARED_LINKER_FLAGS_INIT}")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
