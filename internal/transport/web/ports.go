package web

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
)

// laterAppsPort is where the ports begin of the apps that have none of their own, after the first.
const laterAppsPort = 8465

// Ports are where to listen. Zero takes any free port.
type Ports struct {
	// App is for the first app that has no port in Of, unless Of has given it away.
	App, Pane int
	// Of has the ports that were asked for by an app's name.
	Of map[string]int
	// Fixed says that an app whose usual port is taken may not have another.
	Fixed bool
}

// Listeners are open ports on loopback. Those of the apps are by name.
type Listeners struct {
	Apps map[string]net.Listener
	Pane net.Listener
}

// Listen opens the pane's port and one for each of some apps, or none at all.
func (p Ports) Listen(apps []string) (l Listeners, err error) {
	if l.Pane, err = Listen(p.Pane, "--pane-port"); err != nil {
		return l, err
	}
	l.Apps = map[string]net.Listener{}
	var unplaced []string
	isAppPortFree := p.App == 0 || !slices.Contains(slices.Collect(maps.Values(p.Of)), p.App)
	for _, app := range apps {
		port, isAskedFor := p.Of[app]
		switch {
		case isAskedFor:
			err = l.add(app, port, "--"+app+"-port")
		case isAppPortFree:
			isAppPortFree, err = false, l.add(app, p.App, "--port")
		default:
			unplaced = append(unplaced, app)
		}
		if err != nil {
			l.Close()
			return l, err
		}
	}
	for i, app := range unplaced {
		if p.App != 0 {
			err = l.add(app, laterAppsPort+i, "--"+app+"-port")
		}
		if p.App == 0 || err != nil && !p.Fixed {
			err = l.add(app, 0, "--"+app+"-port")
		}
		if err != nil {
			l.Close()
			return l, err
		}
	}
	return l, nil
}

func (l Listeners) add(app string, port int, flag string) error {
	listener, err := Listen(port, flag)
	if err == nil {
		l.Apps[app] = listener
	}
	return err
}

func (l Listeners) ports() Ports {
	ports := Ports{Pane: portOf(l.Pane), Of: map[string]int{}}
	for app, listener := range l.Apps {
		ports.Of[app] = portOf(listener)
	}
	return ports
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// Close gives up ports that will not be served.
func (l Listeners) Close() {
	_ = l.Pane.Close() // nothing has been accepted
	for _, listener := range l.Apps {
		_ = listener.Close()
	}
}

// Listen opens a port on loopback. If it is taken, the error names the flag that chooses another.
func Listen(port int, flag string) (net.Listener, error) {
	listener, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return nil, fmt.Errorf("cannot use port %d: %w; stop the program that has it, or choose another with %s", port, err, flag)
	}
	return listener, nil
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
