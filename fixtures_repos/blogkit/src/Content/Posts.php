<?php
namespace Blog\Content;

class Posts
{
    private array $rows = [];

    public function add(string $title, string $tags, string $status): void
    {
        $this->rows[count($this->rows) + 1] = [
            'title' => $title, 'slug' => Slug::from($title), 'tags' => $tags, 'status' => $status, 'date' => '2024-02-01',
        ];
    }

    public function bySlug(string $slug): array
    {
        foreach ($this->rows as $row) {
            if ($row['slug'] === $slug) {
                return $row;
            }
        }
        throw new \RuntimeException("No post at /$slug");
    }

    public function tagsOf(int $id)
    {
        return trim($this->rows[$id]['tags']);
    }

    public function statusOf(int $id): string
    {
        return ucfirst($this->rows[$id]['status']);
    }

    public function all(): array
    {
        return $this->rows;
    }
}
