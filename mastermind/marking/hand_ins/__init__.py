"""Read what a class handed in, and say whose each hand-in is. Start at collect.py.

files, work    every file in a download, and the code in it
platforms      what Canvas, Moodle and the rest write in a file's name
layout, names  the student's name, where no platform gives it
bundles        a program that is spread over several files
arrivals       adding a download to the record
owners         which student in the record a new hand-in belongs to
versions       which of a student's hand-ins counts
"""
