package hidden

func read() (int, error) { return 0, nil }

func f(err error, size int, needed bool) {
	if _, err := read(); err != nil {
	}
	switch n, _ := read(); n {
	}
	if needed = true; err != nil { // want "hidden"
	}
	if size, err = read(); err != nil { // want "hidden"
	}
	if n, _ := read(); needed { // want "hidden"
		size = n
	}
	switch size++; size { // want "hidden"
	}
}
