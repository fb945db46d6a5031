package routing

import "hash/fnv"

func shardOf(key string, shards int) int {
	h := fnv.New32a()
	h.Write([]byte(key))
	return int(int32(h.Sum32())) % shards
}

func Pick(backends []string, key string) string {
	return backends[shardOf(key, len(backends))]
}

func Primary(backends []string) string {
	return backends[0]
}
