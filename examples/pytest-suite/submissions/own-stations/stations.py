# An old copy of the course module. The course's own takes its place.
class Measurement:
    pass
