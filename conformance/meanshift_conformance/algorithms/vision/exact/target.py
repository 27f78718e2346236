"""The kernel histogram tracker in 50 digits, with a running bound on what rounding can do."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Context, Decimal, localcontext
from math import ceil, floor
from typing import NamedTuple

from ....exact_shared.admitting import decided, mean_roundoff, refuse_unless, round_up
from ..messages import Pixels, TargetInput
from .base import ImageSetting, ImageSolution, levels, plain

ZERO, HALF, TENTH = Decimal(0), Decimal("0.5"), Decimal("0.1")
MARGIN = Decimal("0.001")
FIRST_ORDER = Decimal("0.05")  # the bounds are linear, so a larger relative error is not trusted


class Box(NamedTuple):
    """`error` bounds each coordinate of the centre, and `stretch` the size's relative error."""

    x: Decimal
    y: Decimal
    w: Decimal
    h: Decimal
    error: Decimal
    stretch: Decimal


@dataclass
class Bin:
    """`share` is its entry in the histogram, and `doubt` the relative error of that."""

    share: Decimal = ZERO
    doubt: Decimal = ZERO
    pixels: list[tuple[Decimal, Decimal]] = field(default_factory=list)


class TargetClimb(NamedTuple):
    box: Box
    similarity: Decimal
    error: Decimal
    n_iter: int


class TargetTracker:
    def __init__(self, given: TargetInput, setting: ImageSetting) -> None:
        self.given, self.u = given, Decimal(setting.u)
        self.width, self.height = len(given.frames[0][0]), len(given.frames[0])
        self.start_error = 8 * self.u * max(self.width, self.height)
        x, y, w, h = map(Decimal, given.box)
        refuse_unless(w > 0 and h > 0)  # TR-MODEL
        refuse_unless(x >= 0 and y >= 0 and x + w <= self.width and y + h <= self.height)
        self.first = Box(x + w / 2, y + h / 2, w, h, self.start_error, self.u)
        self.model = self.histogram(given.frames[0], self.first)
        refuse_unless(bool(self.model))

    def histogram(self, frame: Pixels, box: Box) -> dict[tuple[int, ...], Bin]:
        """TR-ELLIPSE and TR-HISTOGRAM."""
        bins: dict[tuple[int, ...], Bin] = defaultdict(Bin)
        for j in _near(box.y, box.h, self.height):
            for i in _near(box.x, box.w, self.width):
                s, t = 2 * (i + HALF - box.x) / box.w, 2 * (j + HALF - box.y) / box.h
                square = s * s + t * t
                ds, dt = 2 * box.error / box.w, 2 * box.error / box.h
                doubt = (2 * abs(s) + ds) * ds + (2 * abs(t) + dt) * dt
                doubt += 2 * box.stretch * square + 8 * self.u
                decided(abs(square - 1) > doubt, "whether a pixel is in the ellipse")
                if square < 1:
                    found = bins[tuple(int(v) * self.given.bins // 256 for v in frame[j][i])]
                    found.share += 1 - square
                    found.doubt += doubt
                    found.pixels.append((i + HALF, j + HALF))
        total = sum(found.share for found in bins.values())
        total_doubt = sum((found.doubt for found in bins.values()), ZERO)
        count = sum(len(found.pixels) for found in bins.values())
        for found in bins.values():
            found.doubt = found.doubt / found.share + total_doubt / total + 2 * count * self.u
            found.share /= total
            decided(found.doubt < FIRST_ORDER, "the share of a bin")
        return dict(bins)

    def step(self, frame: Pixels, box: Box) -> Box:
        """TR-STEP."""
        shared = [
            (p, self.model[u]) for u, p in self.histogram(frame, box).items() if u in self.model
        ]
        if not shared:
            return box
        weights = [(q.share / p.share).sqrt() for p, q in shared]
        total = sum(w * len(p.pixels) for w, (p, _) in zip(weights, shared, strict=True))
        count = sum(len(p.pixels) for p, _ in shared)
        center, errors = [], []
        for axis in (0, 1):
            sums = [sum((pixel[axis] for pixel in p.pixels), ZERO) for p, _ in shared]
            mean = sum((w * s for w, s in zip(weights, sums, strict=True)), ZERO) / total
            pulls = (
                w * (p.doubt + q.doubt) / 2 * abs(s - mean * len(p.pixels))
                for w, s, (p, q) in zip(weights, sums, shared, strict=True)
            )
            center.append(mean)
            errors.append(sum(pulls, ZERO) / total * (1 + 2 * FIRST_ORDER))
        summing = mean_roundoff(count, self.u) * max(self.width, self.height)
        return box._replace(x=center[0], y=center[1], error=max(errors) + summing)

    def climb(self, frame: Pixels, box: Box) -> TargetClimb:
        """TR-CLIMB and TR-SIMILARITY."""
        eps, n_iter = Decimal(self.given.eps), 0
        while n_iter < self.given.max_iter:
            before, box, n_iter = box, self.step(frame, box), n_iter + 1
            length = ((box.x - before.x) ** 2 + (box.y - before.y) ** 2).sqrt()
            doubt = 2 * (box.error + before.error) + 4 * self.u * eps
            decided(abs(length - eps) > doubt or n_iter == self.given.max_iter, "a stop")
            if length < eps:
                break
        similarity = error = ZERO
        for u, p in self.histogram(frame, box).items():
            if q := self.model.get(u):
                term = (p.share * q.share).sqrt()
                similarity += term
                error += term * ((p.doubt + q.doubt) / 2 + (len(self.model) + 3) * self.u)
        return TargetClimb(box, similarity, error * (1 + FIRST_ORDER), n_iter)

    def follow(self, frame: Pixels, box: Box) -> tuple[TargetClimb, bool]:
        """TR-SCALE and TR-LOST."""
        best = self.climb(frame, box)
        for factor in (1 - TENTH, 1 + TENTH) if self.given.adapt_scale else ():
            stretch = box.stretch + 2 * self.u
            other = self.climb(
                frame, box._replace(w=box.w * factor, h=box.h * factor, stretch=stretch)
            )
            gain = other.similarity - best.similarity - MARGIN
            decided(abs(gain) > other.error + best.error + 4 * self.u, "the best size")
            best = other if gain > 0 else best
        least = Decimal(self.given.min_similarity)
        clear = abs(best.similarity - least) > best.error + self.u
        decided(clear or best.similarity == least == 0, "whether the target is lost")
        if best.similarity < least:
            return best._replace(box=box), True
        blended = best.box._replace(
            w=(1 - TENTH) * box.w + TENTH * best.box.w,
            h=(1 - TENTH) * box.h + TENTH * best.box.h,
            error=best.box.error + self.start_error,
            stretch=box.stretch + 6 * self.u,
        )
        return best._replace(box=blended), False


def _near(middle: Decimal, size: Decimal, side: int) -> range:
    return range(max(floor(middle - size / 2) - 1, 0), min(ceil(middle + size / 2) + 1, side))


def _check(given: TargetInput, setting: ImageSetting) -> None:
    """TR-PARAMS and TR-INPUT."""
    setting.require_finite([*given.box, given.eps, given.min_similarity], "invalid_parameter")
    refuse_unless(1 <= given.bins <= 64 and given.max_iter >= 1 and given.eps > 0)
    refuse_unless(0 <= given.min_similarity <= 1)
    refuse_unless(bool(given.frames), "empty_input")
    setting.refuse_or_leave_open(not all(map(levels, given.frames)), "empty_input")
    shapes = {(len(frame), len(frame[0]), len(frame[0][0])) for frame in given.frames}
    refuse_unless(len(shapes) == 1, "dimension_mismatch")
    refuse_unless(shapes.pop()[2] in (1, 3), "invalid_input")


def track_target(given: TargetInput, setting: ImageSetting) -> ImageSolution:
    _check(given, setting)
    with localcontext(Context(prec=50)):
        tracker = TargetTracker(given, setting)
        box, climbs, lost, boxes, bounds = tracker.first, [], [], [], []
        for frame in given.frames[1:]:
            climb, is_lost = tracker.follow(frame, box)
            box = climb.box
            climbs.append(climb)
            lost.append(is_lost)
            corner = box.x - box.w / 2, box.y - box.h / 2
            boxes.append([plain(float(round(value, 20))) for value in (*corner, box.w, box.h)])
            bounds.append([round_up(box.error + (box.stretch + tracker.u) * max(box.w, box.h))])
    output = {
        "boxes": boxes,
        "similarities": [plain(float(climb.similarity)) for climb in climbs],
        "lost": lost,
        "n_iter": [climb.n_iter for climb in climbs],
    }
    errors = [plain(round_up(climb.error)) for climb in climbs]
    return ImageSolution(output, {"boxes": bounds, "similarities": errors})
