# The handout: "Each line of the input describes a polygon: the number of corners, 3 to 1000, and
# then x and y of each, in order around it. Coordinates are whole numbers, at most 1,000,000 from
# zero. For each polygon, print its area, its perimeter to six decimals or more, and `left` or
# `right` for the way in which the corners go round."
format: 1
title: Polygons
tasks:
  polygon:
    language: c
    source: polygon.c
    limits: {cpu: 2}
    checks:
      builds:
        title: The source is found and compiles
        points: 0
        expect: builds
      samples:
        title: The handout's examples
        cases: data/sample/*.in
        tolerance: 1e-6
        points: 2
        partial: yes
      secret:
        title: Large and awkward polygons
        cases: data/secret/*.in
        tolerance: 1e-6
        points: 3
        partial: yes
        needs: samples
        hidden: yes
