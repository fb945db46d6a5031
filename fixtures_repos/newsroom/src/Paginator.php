<?php

class Paginator
{
    private int $perPage;

    public function __construct(Settings $settings)
    {
        $this->perPage = $settings->number('per_page');
    }

    public function pages(int $total): int
    {
        return intdiv($total + $this->perPage - 1, $this->perPage);
    }
}
