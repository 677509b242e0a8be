package dev.kiln.source;

record Outline(String name, String text) {}
