#pragma once

/// Marks what the shared library exports. Everything else in it is hidden.
#define DUNLIN_API __attribute__((visibility("default")))

/// Hides a private part of an exported class.
#define DUNLIN_HIDDEN __attribute__((visibility("hidden")))
