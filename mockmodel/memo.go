package mockmodel

import "sync"

// memo is a cache of bounded size, which forgets its older half when full.
type memo[T any] struct {
	mutex      sync.RWMutex
	young, old map[string]T
	size       int
}

const memoBytes = 8 << 20

func (m *memo[T]) get(key string) (value T, found bool) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if value, found := m.young[key]; found {
		return value, true
	}
	value, found = m.old[key]
	return value, found
}

func (m *memo[T]) put(key string, value T, size int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.size += size
	if m.young == nil || m.size > memoBytes {
		m.old = m.young
		m.young = map[string]T{}
		m.size = size
	}
	m.young[key] = value
}
