<?php
namespace Blog;

class Settings
{
    public function perPage(): int
    {
        return (int) getenv('BLOG_PER_PAGE') ?? 10;
    }

    public function dateFormat(): string
    {
        return 'd/m/Y';
    }
}
