<?php
namespace Blog\Web;

use Blog\Content\Posts;

class Feed
{
    private Posts $posts;
    private string $title;

    public static function create(Posts $posts): self
    {
        $feed = new self();
        $feed->title = 'Latest';
        return $feed;
    }

    public function render(): string
    {
        return $this->title . count($this->posts->all());
    }
}
