<?php
namespace Blog;

class Kernel
{
    private array $services = [];

    public static function boot(): self
    {
        $kernel = new self();
        $posts = new Content\Posts();
        $posts->add('Hello World', 'php,news', 'draft');
        $kernel->services['pages'] = new Web\Pages($posts, new Settings());
        $kernel->services['feed'] = Web\Feed::create($posts);
        return $kernel;
    }

    public function get(string $id): object
    {
        return $this->services[$id];
    }
}
