package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// kill also ends the children that have made a session of their own, as MCP servers and daemons do.
func (t *Tree) kill() {
	// Stopped, the group starts nothing more, and its children still name their parents.
	_ = syscall.Kill(-t.pid, syscall.SIGSTOP)
	members := t.members()
	_ = syscall.Kill(-t.pid, syscall.SIGKILL)
	for _, pid := range members {
		_ = syscall.Kill(pid, syscall.SIGKILL) // any of them may have ended meanwhile
	}
}

// members returns the processes that are in the group or carry the mark, and those that descend from them.
func (t *Tree) members() (pids []int) {
	children := map[int][]int{}
	for _, pid := range startedSince(t.pid) {
		parent, group := relatives(pid)
		if group == t.pid || bytes.Contains(environment(pid), []byte(t.mark)) {
			pids = append(pids, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

// environment reads until two readings agree, since one is cut short or empty while the process starts a program.
func environment(pid int) []byte {
	const tries, pause = 50, time.Millisecond
	last := read(pid, "environ")
	for range tries {
		starting := len(last) == 0 && isStarting(pid)
		now := read(pid, "environ")
		if !starting && bytes.Equal(now, last) {
			break
		}
		last = now
		time.Sleep(pause)
	}
	return last
}

// isStarting reports whether a process is busy, and has no arguments yet.
func isStarting(pid int) bool {
	stat := read(pid, "stat")
	isBusy := bytes.Contains(stat, []byte(") R ")) || bytes.Contains(stat, []byte(") D "))
	return isBusy && len(read(pid, "cmdline")) == 0
}

// startedSince lists the processes that are no older than one, or all where the numbers have started over.
func startedSince(first int) (pids []int) {
	load, _ := os.ReadFile("/proc/loadavg")
	latest, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && (pid >= first || latest < first) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func relatives(pid int) (parent, group int) {
	stat := read(pid, "stat")
	// After the name, which may hold anything, come the state, the parent and the group.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 3 {
		return 0, 0
	}
	parent, _ = strconv.Atoi(string(fields[1]))
	group, _ = strconv.Atoi(string(fields[2]))
	return parent, group
}

// read returns nothing for a process that has ended, or is another user's.
func read(pid int, file string) []byte {
	content, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	return content
}
