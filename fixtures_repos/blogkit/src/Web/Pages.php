<?php
namespace Blog\Web;

use Blog\Content\Posts;
use Blog\Settings;

class Pages
{
    public function __construct(private Posts $posts, private Settings $settings)
    {
    }

    public function show(string $slug): string
    {
        return $this->posts->bySlug($slug)['title'];
    }

    public function tagLine(int $id): string
    {
        return implode(' #', $this->posts->tagsOf($id));
    }

    public function pageCount(): int
    {
        return intdiv(count($this->posts->all()), $this->settings->perPage()) + 1;
    }

    public function badge(int $id): string
    {
        return match ($this->posts->statusOf($id)) {
            'draft' => 'grey',
            'live' => 'green',
        };
    }

    public function published(int $id): string
    {
        $date = \DateTime::createFromFormat($this->settings->dateFormat(), $this->posts->all()[$id]['date']);
        return $date->format('j F');
    }
}
