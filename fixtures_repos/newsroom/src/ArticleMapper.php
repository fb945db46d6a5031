<?php

class ArticleMapper
{
    public function fromRow(array $row): Article
    {
        $article = new Article();
        $article->title = $row['title'];
        return $article;
    }
}
