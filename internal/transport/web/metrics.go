package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are a team server's figures for Prometheus.
type metrics struct {
	registry             *prometheus.Registry
	requests             *prometheus.CounterVec
	durations            *prometheus.HistogramVec
	passFailures, panics prometheus.Counter
}

func newMetrics(s *TeamServer) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), memberCollector{s})
	add := promauto.With(m.registry)
	m.requests = add.NewCounterVec(prometheus.CounterOpts{Name: "graft_requests_total", Help: "Requests answered."}, []string{"route", "code"})
	m.durations = add.NewHistogramVec(prometheus.HistogramOpts{Name: "graft_request_seconds", Help: "Time taken to answer a request."}, []string{"route"})
	m.passFailures = add.NewCounter(prometheus.CounterOpts{Name: "graft_pass_failures_total", Help: "New failures of history, watches and channels."})
	m.panics = add.NewCounter(prometheus.CounterOpts{Name: "graft_panics_total", Help: "Faults in Graft itself."})
	add.NewCounterFunc(prometheus.CounterOpts{Name: "graft_log_lines_dropped_total", Help: "Lines that the log's stream did not take."},
		func() float64 { return float64(s.Log.Dropped()) })
	add.NewGauge(prometheus.GaugeOpts{Name: "graft_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": s.Version}}).Set(1)
	for name, check := range s.checks() {
		options := prometheus.GaugeOpts{Name: "graft_healthy", Help: "1 if the part works, and otherwise 0.", ConstLabels: prometheus.Labels{"part": name}}
		add.NewGaugeFunc(options, func() float64 { return map[bool]float64{true: 1}[passes(context.Background(), check)] })
	}
	return m
}

type routeKey struct{}

// count measures a handler's requests by route.
func (m *metrics) count(handler http.Handler, routeOf func(*http.Request) string) http.Handler {
	route := promhttp.WithLabelFromCtx("route", func(ctx context.Context) string { return fmt.Sprint(ctx.Value(routeKey{})) })
	measured := promhttp.InstrumentHandlerDuration(m.durations, promhttp.InstrumentHandlerCounter(m.requests, handler, route), route)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		measured.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), routeKey{}, routeOf(r))))
	})
}

var membersMetric = prometheus.NewDesc("graft_members", "People who have joined. A suspended member's token is refused.", []string{"state"}, nil)

// memberCollector leaves its figures out while the database cannot be read, and does not call them 0.
type memberCollector struct{ server *TeamServer }

func (memberCollector) Describe(out chan<- *prometheus.Desc) { out <- membersMetric }

func (c memberCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	members, err := c.server.team.Members(ctx)
	if err != nil {
		return
	}
	suspended := 0
	for _, member := range members {
		if member.Suspended {
			suspended++
		}
	}
	out <- prometheus.MustNewConstMetric(membersMetric, prometheus.GaugeValue, float64(len(members)-suspended), "active")
	out <- prometheus.MustNewConstMetric(membersMetric, prometheus.GaugeValue, float64(suspended), "suspended")
}
