package positional

type point struct{ x, y int }

var (
	_ = point{}
	_ = point{x: 1}
	_ = []int{1, 2}
	_ = point{1, 2}      // want "does not name"
	_ = []*point{{1, 2}} // want "does not name"
)
