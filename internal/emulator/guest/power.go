package guest

import "time"

// runs reports whether the operating system is at work.
func (g *Guest) runs() bool { return !g.Off && !g.Hung }

// followPower stops a guest with its VM, and boots it when that is started again.
func (w *World) followPower(g *Guest, on bool) {
	switch {
	case !on && !g.Off:
		g.Off = true
		g.Phase = min(g.Phase, registered)
	case on && g.Off:
		g.Off, g.Hung = false, false
		g.StartedAt = time.Now()
		if g.Booted && g.Role != bootstrap {
			w.reboot(g)
		}
	}
}

// Hang has a guest stop working while the stamp still calls its VM running.
func (w *World) Hang(name string) {
	for _, g := range w.Guests {
		if g.Name == name {
			g.Hung = true
			g.Phase = min(g.Phase, registered)
		}
	}
	w.seen = -1
}
