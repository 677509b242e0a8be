package dev.kiln.source;

record LineMap() {}
