<?php

namespace App;

final class Query
{
    private int $limit = 20;

    public function limit(int $count)
    {
        $this->limit = $count;
    }

    public function sql(): string
    {
        return "SELECT * FROM photos LIMIT {$this->limit}";
    }

    public static function recent(): string
    {
        return (new Query())->limit(5)->sql();
    }
}
