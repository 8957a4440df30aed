package importer

// queues holds the chains that wait for a further step, under each key by which a step may claim them.
type queues map[string][]*waiter

type waiter struct {
	place int
	taken bool
}

// within returns the keys of a conversation in this entry's trace and then in its session. So only a session's id
// joins the requests of two traces, whose equal openings may be two users'.
func (e *entry) within(conversation string) []string {
	keys := []string{conversation + " trace " + e.origin.Trace}
	if e.origin.Session != "" {
		keys = append(keys, conversation+" session "+e.origin.Session)
	}
	return keys
}

func (q queues) put(keys []string, place int) {
	w := &waiter{place: place}
	for _, key := range keys {
		q[key] = append(q[key], w)
	}
}

// take returns the chain that has waited longest under the first key that has one.
func (q queues) take(keys []string) (place int, found bool) {
	for _, key := range keys {
		for len(q[key]) > 0 {
			w := q[key][0]
			q[key] = q[key][1:]
			if !w.taken {
				w.taken = true
				return w.place, true
			}
		}
	}
	return 0, false
}
