# A page's sections: which of them start a chunk, and which of them a chunk belongs to.


@cython.final
cdef class Sections:
    cdef Integers starts
    cdef list paths, anchors, links
    cdef Py_ssize_t count

    def __init__(self, list stored, Py_ssize_t size):
        """Another tool may have written them, so only those count that start within the text. The first starts at 0."""
        cdef dict found = {0: ([], None)}
        cdef list above = []  # The depth and anchor of each heading that leads down to this one.
        for start, path, anchor in stored or ():
            if start is not None and 0 <= start < size:
                found[start] = path or [], anchor
        self.starts, self.paths, self.anchors, self.count = Integers(), [], [], len(found)
        for start in sorted(found):
            self.starts.add(start)
            path, anchor = found[start]
            while above and above[-1][0] >= len(path):
                above.pop()
            above.append((len(path), anchor or (above[-1][1] if above else None)))
            self.paths.append(path)
            self.anchors.append(above[-1][1])
        self.starts.add(size)
        self.links = [None] * self.count

    cdef inline Py_ssize_t start(self, Py_ssize_t index) noexcept:
        return self.starts.get(index)

    cdef inline Py_ssize_t at(self, Py_ssize_t place) noexcept:
        return self.starts.count_up_to(place) - 1

    cdef list sure_cuts(self, Py_ssize_t short):
        """Each long section starts a chunk, with the short ones above it. Other short ones join the section before
        them, unless together they are long.
        """
        cdef Py_ssize_t index, first, after_the_last = 0
        cdef list cuts = []
        for index in range(self.count):
            if self.start(index + 1) - self.start(index) < short:
                continue
            first = index
            while first > after_the_last and len(self.paths[first - 1]) < len(self.paths[first]):
                first -= 1
            if self.start(first) - self.start(after_the_last) >= short:
                cuts += self.start(after_the_last), self.start(first)
            elif after_the_last:
                cuts.append(self.start(first))
            after_the_last = index + 1
        if self.start(self.count) - self.start(after_the_last) >= short:
            cuts.append(self.start(after_the_last))
        return cuts

    cdef tuple home(self, Py_ssize_t start, Py_ssize_t end):
        """The section that is most of a chunk, and its path. Or else the first, and the headings that all are under."""
        cdef Py_ssize_t first = self.at(start), index = first, depth
        cdef list path, shared = None
        while self.start(index) < end:
            path = self.paths[index]
            if 2 * (min(self.start(index + 1), end) - max(self.start(index), start)) > end - start:
                return index, path
            if path and shared is None:
                shared = path
            elif path:
                depth = 0
                while depth < min(len(shared), len(path)) and shared[depth] == path[depth]:
                    depth += 1
                shared = shared[:depth]
            index += 1
        return first, shared or []

    cdef str link(self, Py_ssize_t index, str url):
        """A heading without an anchor has that of the nearest above it. A fragment in a key is its page's route."""
        if self.anchors[index] is None or "#" in url:
            return url
        if self.links[index] is None:
            anchor = self.anchors[index]
            self.links[index] = f"{url}#{anchor if is_a_fragment(anchor) else quote(anchor, IN_A_FRAGMENT)}"
        return self.links[index]
